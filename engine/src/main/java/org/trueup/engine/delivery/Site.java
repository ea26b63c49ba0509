package org.trueup.engine.delivery;

import java.util.Optional;
import org.trueup.engine.identity.Destination;

/** What all the lanes of one destination share during an attempt. */
record Site(
    Claims claims,
    Owners owners,
    Family family,
    LiveTables tables,
    Destination remote,
    Tally tally,
    Strays strays,
    Optional<SharedClaims> shared) {}
