package org.trueup.engine.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LongMapTest {
  @Test
  void behavesAsAHashMap() {
    Random random = new Random(1);
    LongMap map = new LongMap();
    Map<Long, Long> model = new HashMap<>();
    long[] keys = random.longs(500).map(key -> key | 1).toArray();
    for (long step = 1; step < 50_000; step++) {
      long key = keys[random.nextInt(keys.length)];
      assertThat(map.get(key)).isEqualTo(model.getOrDefault(key, 0L));
      if (random.nextInt(3) == 0) {
        map.remove(key);
        model.remove(key);
      } else {
        map.putIfAbsent(key, step);
        model.putIfAbsent(key, step);
      }
    }
  }
}
