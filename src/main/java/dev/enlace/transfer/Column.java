package dev.enlace.transfer;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The one table of column names, for every source and for JSON's field names too.
 *
 * <p>Names are compared in lower case, by their letters and digits alone. A column takes the first
 * of its names that the header has and no column above it took. {@code a+b} means the name a, where
 * the header also has b.
 */
enum Column {
  URL(
      "longurl destinationurl originalurl targeturl destination target longlink originallink"
          + " fullurl redirectto url urls link links website"),
  CODE(
      "shortcode customalias alias keyword code slug customslug backhalf key source+target"
          + " address+target"),
  SHORT_LINK("shorturl shortlink bitlink shortenedurl link"),
  CUSTOM_LINKS("customlink custombitlink customlinks custombitlinks"),
  DOMAIN("shortdomain domain"),
  TITLE("title description name"),
  TAGS("tags tag labels"),
  CREATED_AT("createdat datecreated created createdon createddate creationdate timestamp date"),
  STARTS_AT("startsat validsince"),
  EXPIRES_AT("expiresat expirein expires expiry expirydate expiration expirationdate validuntil"),
  CLICKS(
      "clicksforalltime totalclicks clicks engagements totalengagements engagementsmaxhistory"
          + " visits visitcount visitscount hits"),
  MAX_CLICKS("maxclicks maxvisits"),
  FORWARD_QUERY("forwardquery"),
  PERMANENT("permanent"),
  STATUS("status"),
  DISABLED("disabled"),
  DELETED("deleted"),
  BANNED("banned"),
  PASSWORD("password passwordprotected protected"),
  /** Only Enlace's own exports have this column, and those below it. */
  RETIRED("retired+disabledby"),
  DISABLED_BY("disabledby+retired"),
  REASON("reason+retired"),
  OWNER("owner+retired"),
  ROOT_URL("domainrooturl+retired"),
  NOT_FOUND_URL("domainnotfoundurl+retired");

  private static final Pattern NOISE = Pattern.compile("\\([^()]*\\)|[^\\p{L}\\p{N}]");

  @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
  private final List<List<String>> names;

  Column(String names) {
    this.names = Stream.of(names.split(" ")).map(name -> List.of(name.split("\\+"))).toList();
  }

  /** The place of each column that the header has. */
  static Map<Column, Integer> in(List<String> header) {
    List<String> plain = header.stream().map(Column::plain).toList();
    var places = new EnumMap<Column, Integer>(Column.class);
    for (Column column : values()) {
      column.names.stream()
          .filter(plain::containsAll)
          .map(name -> plain.indexOf(name.get(0)))
          .filter(place -> !places.containsValue(place))
          .findFirst()
          .ifPresent(place -> places.put(column, place));
    }
    return places;
  }

  static String plain(String name) {
    return NOISE.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}
