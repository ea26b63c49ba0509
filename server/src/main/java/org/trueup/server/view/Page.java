package org.trueup.server.view;

import java.util.Optional;

/**
 * What every page knows.
 *
 * @param proof goes into each form, against forged requests
 */
public record Page(
    String configuration,
    Optional<String> configurationError,
    boolean admin,
    String proof,
    Standing standing) {}
