package dev.enlace.click;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.enlace.link.cache.LinkKey;
import dev.enlace.link.cache.Target;
import dev.enlace.platform.text.Texts;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The link that a click belongs to, by the code that was visited, and its version at the time. Its
 * external id and metadata come along only for Kafka's readers.
 */
record ClickKey(
    long linkId,
    int domainId,
    String code,
    int version,
    @JsonInclude(JsonInclude.Include.NON_NULL) @JsonSetter(nulls = Nulls.SET)
        @Nullable String externalId,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
        Map<String, String> metadata) {
  private static final int ENTRY_BYTES = 40;

  ClickKey(long linkId, int domainId, String code, int version) {
    this(linkId, domainId, code, version, null, Map.of());
  }

  static ClickKey of(LinkKey key, Target target) {
    return new ClickKey(target.id(), key.domainId(), key.code(), target.version());
  }

  ClickKey withLabels(@Nullable String id, Map<String, String> values) {
    return new ClickKey(linkId, domainId, code, version, id, values);
  }

  /** About how much its external id and metadata take. */
  int labelBytes() {
    int bytes = externalId == null ? 0 : Texts.bytesOf(externalId);
    for (Map.Entry<String, String> pair : metadata.entrySet()) {
      bytes += ENTRY_BYTES + Texts.bytesOf(pair.getKey()) + Texts.bytesOf(pair.getValue());
    }
    return bytes;
  }
}
