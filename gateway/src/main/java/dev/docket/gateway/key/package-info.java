/** The providers' keys, where a run keeps them from its agent. */
@NullMarked
package dev.docket.gateway.key;

import org.jspecify.annotations.NullMarked;
