/** What a run changed on disk: the readings before and after it, its snapshot, and its rollback. */
@NullMarked
package dev.docket.supervisor.workspace;

import org.jspecify.annotations.NullMarked;
