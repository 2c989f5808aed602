/** What the gateway serves: the providers' routes, and Docket's own recording endpoints. */
@NullMarked
package dev.docket.gateway.endpoint;

import org.jspecify.annotations.NullMarked;
