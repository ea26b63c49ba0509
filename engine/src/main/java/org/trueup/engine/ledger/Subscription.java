package org.trueup.engine.ledger;

import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where one destination stands in one feed. Only the holder of the destination's lease saves it.
 */
public final class Subscription {
  public final long id;
  public final long feed;

  /** Every change up to here is confirmed, parked or of no concern. */
  public long position;

  /** Up to here only each key's current change is sent, not its history. */
  public long fillUntil;

  /** How far the journal went when the destination got its start. */
  public long joinedAt;

  /** Gives the events up to {@link #fillUntil} new ids, unless it is 0. */
  public long salt;

  /** Whether the first load counts as delivered without being sent. */
  public boolean silent;

  /** Whether every record is to be sent again, once the backlog has gone. */
  public boolean republishing;

  /** What the target's fields, filter and options were; 0 before the first delivery. */
  public long definition;

  /** The configuration that last delivered here. Only that one can give the items up. */
  public String configuration;

  public List<String> match;
  public long keyDefinition;

  /** Whether match values are stored, because they need not follow from the key. */
  public boolean tracked;

  /** Whether an export must be written again, or a subscriber's records all be looked at. */
  public boolean stale;

  /** What the fields of the last export were, or for a keyed target, when each is written. */
  public long layout;

  /** What is known of whether the authoritative lookup finds what is created. */
  public Map<String, Object> proof;

  /** The feed's definition at {@link #joinedAt}. */
  public long joinedUnder;

  /** The address at which the stored ids were confirmed. */
  public String place;

  /** After a restore: the keys to send again as soon as a read has confirmed them. */
  public BitSet resendOnceRead;

  /** Changes with {@link #eventShape}, and makes every later event id a new one. */
  public long idSalt;

  /** How far the journal went under format 1, whose event ids stay; -1 until that is known. */
  public long plainIdsUntil;

  /** What made the last events of their changes. */
  public long eventShape;

  /** What made the last messages of their events. */
  public long messageFormat;

  /** The keys of the events that may have arrived, and are not confirmed. */
  public List<Long> inFlight;

  /** From where on no change may be lost by merging; -1 if merging loses nothing here. */
  public long unmergedAfter;

  /** The stretches of the journal whose history was passed over, as pairs of start and end. */
  public List<Long> skipped;

  /** Whether the table stores keys as they are spelled, and if not, whether any is not. */
  public String keyForm;

  /** What made the last requests of their records; 0 until those have been noted. */
  public long requestShape;

  public Optional<Instant> waitingSince;
  public Optional<Instant> notBefore;
  public Optional<Instant> lastDelivery;

  Subscription(long id, long feed, StoredState stored) {
    this.id = id;
    this.feed = feed;
    position = stored.get("position", 0L);
    fillUntil = stored.get("fillUntil", 0L);
    joinedAt = stored.get("joinedAt", 0L);
    salt = stored.get("salt", 0L);
    silent = stored.get("silent", false);
    republishing = stored.get("republishing", false);
    definition = stored.get("definition", 0L);
    configuration = stored.get("configuration", "");
    match = stored.get("match", List.of());
    keyDefinition = stored.get("keyDefinition", 0L);
    tracked = stored.get("tracked", false);
    stale = stored.get("stale", false);
    layout = stored.get("layout", 0L);
    proof = stored.get("proof", Map.of());
    joinedUnder = stored.get("joinedUnder", 0L);
    place = stored.get("place", "");
    resendOnceRead = stored.bits("resendOnceRead");
    idSalt = stored.get("idSalt", 0L);
    plainIdsUntil = stored.get("plainIdsUntil", -1L);
    eventShape = stored.get("eventShape", 0L);
    messageFormat = stored.get("messageFormat", 0L);
    inFlight = stored.get("inFlight", List.of());
    unmergedAfter = stored.get("unmergedAfter", -1L);
    skipped = stored.get("skipped", List.of());
    keyForm = stored.get("keyForm", "");
    requestShape = stored.get("requestShape", 0L);
    waitingSince = stored.time("waitingSince");
    notBefore = stored.time("notBefore");
    lastDelivery = stored.time("lastDelivery");
  }

  byte[] bytes() {
    return new StoredState()
        .put("position", position)
        .put("fillUntil", fillUntil)
        .put("joinedAt", joinedAt)
        .put("salt", salt)
        .put("silent", silent)
        .put("republishing", republishing)
        .put("definition", definition)
        .put("configuration", configuration)
        .put("match", match)
        .put("keyDefinition", keyDefinition)
        .put("tracked", tracked)
        .put("stale", stale)
        .put("layout", layout)
        .put("proof", proof)
        .put("joinedUnder", joinedUnder)
        .put("place", place)
        .put("resendOnceRead", resendOnceRead)
        .put("idSalt", idSalt)
        .put("plainIdsUntil", plainIdsUntil)
        .put("eventShape", eventShape)
        .put("messageFormat", messageFormat)
        .put("inFlight", inFlight)
        .put("unmergedAfter", unmergedAfter)
        .put("skipped", skipped)
        .put("keyForm", keyForm)
        .put("requestShape", requestShape)
        .put("waitingSince", waitingSince)
        .put("notBefore", notBefore)
        .put("lastDelivery", lastDelivery)
        .bytes();
  }
}
