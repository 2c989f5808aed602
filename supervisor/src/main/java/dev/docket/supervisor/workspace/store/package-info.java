/**
 * What runs share in the user's directory: stored contents, what holds them, and who is at work
 * where.
 */
@NullMarked
package dev.docket.supervisor.workspace.store;

import org.jspecify.annotations.NullMarked;
