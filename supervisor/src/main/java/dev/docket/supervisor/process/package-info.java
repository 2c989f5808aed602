/**
 * The supervised command as the operating system sees it: its executable, its process tree, signals
 * and the terminal.
 */
@NullMarked
package dev.docket.supervisor.process;

import org.jspecify.annotations.NullMarked;
