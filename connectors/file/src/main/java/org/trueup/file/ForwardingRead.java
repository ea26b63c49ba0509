package org.trueup.file;

import java.util.List;
import org.trueup.api.Field;
import org.trueup.api.Read;
import org.trueup.api.Row;
import org.trueup.api.SourceFile;

/** A format's read, for a subclass to add what only the file's place knows. */
abstract class ForwardingRead implements Read {
  abstract Read rows();

  @Override
  public boolean hasNext() {
    return rows().hasNext();
  }

  @Override
  public Row next() {
    return rows().next();
  }

  @Override
  public Coverage coverage() {
    return rows().coverage();
  }

  @Override
  public List<Field> columns() {
    return rows().columns();
  }

  @Override
  public boolean ordered() {
    return rows().ordered();
  }

  @Override
  public boolean regionalNumbers() {
    return rows().regionalNumbers();
  }

  @Override
  public boolean endedCleanly() {
    return rows().endedCleanly();
  }

  @Override
  public boolean hasSeveralFiles() {
    return rows().hasSeveralFiles();
  }

  @Override
  public SourceFile file(String origin) {
    return rows().file(origin);
  }

  @Override
  public void close() {
    rows().close();
  }
}
