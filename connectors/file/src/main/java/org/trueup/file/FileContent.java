package org.trueup.file;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.trueup.api.Flaw;
import org.trueup.api.Format;
import org.trueup.api.Shape;
import org.trueup.api.Snapshot;
import org.trueup.api.Write;

/** Encodes and packs the records of one export into a stream. */
final class FileContent {
  final ContentDigest digest;
  final Packing.Packed packed;
  private final FileTarget target;
  private final String name;
  private final Optional<Format.Encoder> encoder;
  private boolean ended;

  FileContent(FileTarget target, OutputStream out, String name, List<Shape> shapes)
      throws IOException {
    this.target = target;
    this.name = name;
    digest = new ContentDigest(out);
    packed = target.packing().open(digest, name);
    encoder =
        target.composes()
            ? Optional.empty()
            : Optional.of(target.format().write(packed.out(), shapes, target.whole()));
  }

  Optional<Flaw> add(Write write) {
    return target.writing(() -> encoder.orElseThrow().add(write));
  }

  void compose(Snapshot snapshot) {
    target.writing(
        () -> {
          target.format().composer().orElseThrow().compose(snapshot, packed.out());
          return this;
        });
  }

  /** Ends the file, unless it has ended. */
  void end(Optional<AssetZips> zips) throws IOException {
    if (ended) {
      return;
    }
    if (encoder.isPresent()) {
      encoder.get().finish();
    }
    if (target.zipped() && packed.size() > target.largestZip()) {
      throw target.tooLarge("The data in " + target.file().sibling(name).name());
    }
    if (zips.isPresent()) {
      zips.get().fill(packed, name);
    }
    packed.out().close();
    ended = true;
  }
}
