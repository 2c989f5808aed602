/** Which hosts a run may reach for anything but its model routes. It knows nothing of Netty. */
@NullMarked
package dev.docket.gateway.egress;

import org.jspecify.annotations.NullMarked;
