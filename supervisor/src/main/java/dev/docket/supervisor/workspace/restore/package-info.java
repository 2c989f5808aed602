/**
 * Puts a tree back from the record of a run or of an earlier restore. Every document is untrusted.
 */
@NullMarked
package dev.docket.supervisor.workspace.restore;

import org.jspecify.annotations.NullMarked;
