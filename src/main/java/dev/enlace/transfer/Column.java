package dev.enlace.transfer;

import dev.enlace.settings.LinkSettings;
import dev.enlace.settings.SettingFields;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one table of column names, for every source and for JSON's field names too.
 *
 * <p>Names are compared in lower case, by their letters and digits alone. A column takes the first
 * of its names that the header has and no column above it took. {@code a+b} means the name a, where
 * the header also has b. A setting that is not listed goes by its own name.
 */
final class Column {
  private static final Pattern NOISE = Pattern.compile("\\([^()]*\\)|[^\\p{L}\\p{N}]");
  private static final Map<String, Column> ALL = new LinkedHashMap<>();

  static final Column URL =
      add(
          "long_url",
          "longurl destinationurl originalurl targeturl destination target longlink originallink"
              + " fullurl redirectto url urls link links website");
  static final Column CODE =
      add(
          "code",
          "shortcode customalias alias keyword code slug customslug backhalf key source+target"
              + " address+target");
  static final Column SHORT_LINK =
      add("short_link", "shorturl shortlink bitlink shortenedurl link");
  static final Column CUSTOM_LINKS =
      add("custom_links", "customlink custombitlink customlinks custombitlinks");
  static final Column DOMAIN = add("domain", "shortdomain domain");
  static final Column TITLE = add("title", "title description name");
  static final Column TAGS = add("tags", "tags tag labels");
  static final Column CREATED_AT =
      add(
          "created_at",
          "createdat datecreated created createdon createddate creationdate timestamp date");
  static final Column STARTS_AT = add("starts_at", "startsat validsince");
  static final Column EXPIRES_AT =
      add(
          "expires_at",
          "expiresat expirein expires expiry expirydate expiration expirationdate validuntil");
  static final Column CLICKS =
      add(
          "clicks",
          "clicksforalltime totalclicks clicks engagements totalengagements engagementsmaxhistory"
              + " visits visitcount visitscount hits");
  static final Column MAX_CLICKS = add("max_clicks", "maxclicks maxvisits");
  static final Column FORWARD_QUERY = add("forward_query", "forwardquery");
  static final Column PERMANENT = add("permanent", "permanent");
  static final Column STATUS = add("status", "status");
  static final Column DISABLED = add("disabled", "disabled");
  static final Column DELETED = add("deleted", "deleted");
  static final Column BANNED = add("banned", "banned");
  static final Column PASSWORD =
      add("password", "password haspassword passwordprotected protected");
  static final Column PASSWORD_HASH = add(LinkSettings.SECRET, "passwordhash");

  /** Only Enlace's own exports have this column, and those below it. */
  static final Column RETIRED = add("retired", "retired+disabledby");

  static final Column DISABLED_BY = add("disabled_by", "disabledby+retired");
  static final Column REASON = add("reason", "reason+retired");
  static final Column OWNER = add("owner", "owner+retired");
  static final Column TEAM = add("team", "team+retired");
  static final Column DELETION = add("deletion", "deletion+retired");
  static final Column FORMER_CODES = add("former_codes", "formercodes+retired");
  static final Column ROOT_URL = add("root_url", "domainrooturl+retired");
  static final Column NOT_FOUND_URL = add("not_found_url", "domainnotfoundurl+retired");
  static final Column EXPIRED_URL = add("expired_url", "domainexpiredurl+retired");
  static final Column IGNORE_CASE = add("ignore_case", "domainignorecase+retired");
  static final Column APPLE_FILE =
      add("apple_app_site_association", "domainappleappsiteassociation+retired");
  static final Column ANDROID_FILE = add("asset_links", "domainassetlinks+retired");

  /** The column of each setting. */
  static final List<Column> SETTINGS =
      SettingFields.TYPES.keySet().stream()
          .map(name -> ALL.containsKey(name) ? ALL.get(name) : add(name, plain(name)))
          .toList();

  static final List<Column> DATES =
      Stream.concat(
              Stream.of(CREATED_AT),
              SETTINGS.stream().filter(column -> column.type() == Instant.class))
          .toList();

  private final String text;
  private final List<List<String>> names;

  private Column(String text, String names) {
    this.text = text;
    this.names = Stream.of(names.split(" ")).map(name -> List.of(name.split("\\+"))).toList();
  }

  private static Column add(String text, String names) {
    return ALL.computeIfAbsent(text, absent -> new Column(text, names));
  }

  /** The type of its setting, or null if it holds none. */
  @Nullable Class<?> type() {
    return SettingFields.TYPES.get(text);
  }

  /** The place of each column that the header has. */
  static Map<Column, Integer> in(List<String> header) {
    List<String> plain = header.stream().map(Column::plain).toList();
    var places = new LinkedHashMap<Column, Integer>();
    for (Column column : ALL.values()) {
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
    return text;
  }
}
