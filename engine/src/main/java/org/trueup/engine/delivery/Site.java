package org.trueup.engine.delivery;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.trueup.engine.identity.Destination;

/**
 * What all the lanes of one destination share during an attempt.
 *
 * @param postponesDeletes true while another feed may yet ask for the item of a deleted record
 */
record Site(
    Claims claims,
    Owners owners,
    Family family,
    LiveTables tables,
    Destination remote,
    Tally tally,
    Strays strays,
    Optional<SharedClaims> shared,
    BooleanSupplier postponesDeletes) {}
