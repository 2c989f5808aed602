/** The command line. These classes parse flags and print; the logic lives elsewhere. */
@NullMarked
package dev.docket.supervisor.cli;

import org.jspecify.annotations.NullMarked;
