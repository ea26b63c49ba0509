package org.trueup.api;

import java.time.Instant;
import java.util.Optional;

/**
 * What a read found of one of its files.
 *
 * @param name equal for a file and for those that replace it
 * @param modified when it was last changed, if its place tells
 * @param endedCleanly false if its last row may be cut off, as when no line break ends it
 */
public record SourceFile(String name, Optional<Instant> modified, boolean endedCleanly) {}
