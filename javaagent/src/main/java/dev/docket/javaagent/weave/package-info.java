/**
 * Puts calls to the agent into other people's methods. One shape of code serves every hook, and
 * hooks reach their libraries by reflection, so they fit any class loader and any relocated copy.
 */
@NullMarked
package dev.docket.javaagent.weave;

import org.jspecify.annotations.NullMarked;
