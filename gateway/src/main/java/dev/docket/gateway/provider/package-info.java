/** The providers that Docket knows, and where a call to each of them goes. */
@NullMarked
package dev.docket.gateway.provider;

import org.jspecify.annotations.NullMarked;
