package dev.docket.supervisor.cli;

/** Marks a Docket command whose last arguments are another program's command line. */
interface RunsCommand {}
