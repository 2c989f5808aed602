/** The agent's life in an application: its options, joining a run, and leaving it at exit. */
@NullMarked
package dev.docket.javaagent.bootstrap;

import org.jspecify.annotations.NullMarked;
