/**
 * One class for each HTTP client. Each hook sits below its client's handling of redirects, so every
 * hop is judged by its real URL, and cookies and credentials are handled as before.
 */
@NullMarked
package dev.docket.javaagent.client;

import org.jspecify.annotations.NullMarked;
