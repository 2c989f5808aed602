/** Holds any verifier, ours or anyone's, to a corpus of vectors. */
@NullMarked
package dev.docket.verify.conformance;

import org.jspecify.annotations.NullMarked;
