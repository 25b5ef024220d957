package dev.enlace.settings;

import dev.enlace.text.Texts;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.support.JdbcUtils;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** {@link LinkSettings} as named fields, for the code that carries them without knowing them. */
public final class SettingFields {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
          .build();
  private static final TypeReference<Map<String, @Nullable Object>> FIELDS =
      new TypeReference<>() {};

  /** Each setting's name and type, in the order of their declaration. */
  public static final Map<String, Class<?>> TYPES = types();

  public static final LinkSettings DEFAULTS = from(Map.of());
  private static final Map<String, @Nullable Object> DEFAULT_FIELDS = of(DEFAULTS);

  private SettingFields() {}

  /** Every setting as a JSON value: text, a number, a boolean, a list, a map or null. */
  public static Map<String, @Nullable Object> of(LinkSettings settings) {
    return JSON.convertValue(settings, FIELDS);
  }

  /** Those that are not at their default. */
  public static Map<String, @Nullable Object> chosen(LinkSettings settings) {
    Map<String, @Nullable Object> fields = of(settings);
    fields.entrySet().removeAll(DEFAULT_FIELDS.entrySet());
    return fields;
  }

  /** A missing field takes its default, and an unknown one is left out. */
  public static LinkSettings from(Map<String, ? extends @Nullable Object> fields) {
    return JSON.convertValue(fields, LinkSettings.class);
  }

  /** About how much heap the values take. */
  public static int bytesOf(LinkSettings settings) {
    return bytesOf(chosen(settings));
  }

  private static int bytesOf(@Nullable Object value) {
    if (value instanceof Map<?, ?> fields) {
      return bytesOf(fields.values());
    }
    if (value instanceof Collection<?> items) {
      return items.stream().mapToInt(SettingFields::bytesOf).sum();
    }
    return value instanceof String text ? Texts.bytesOf(text) : Texts.bytesOf("");
  }

  static Map<String, @Nullable Object> parse(String json) {
    return JSON.readValue(json, FIELDS);
  }

  static String print(Map<String, @Nullable Object> fields) {
    return JSON.writeValueAsString(fields);
  }

  private static Map<String, Class<?>> types() {
    var types = new LinkedHashMap<String, Class<?>>();
    for (RecordComponent setting : LinkSettings.class.getRecordComponents()) {
      types.put(
          JdbcUtils.convertPropertyNameToUnderscoreName(setting.getName()), setting.getType());
    }
    return Collections.unmodifiableMap(types);
  }
}
