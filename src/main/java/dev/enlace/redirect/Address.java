package dev.enlace.redirect;

import dev.enlace.cache.LinkKey;
import dev.enlace.code.Codes;
import dev.enlace.domain.BaseUrl;
import dev.enlace.domain.Domain;
import dev.enlace.visitor.Visit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * What a visit's host and path name.
 *
 * @param key null if the path can hold no code
 * @param root whether the path is the domain's home page
 * @param preview whether a plus sign follows the code
 */
record Address(int domainId, @Nullable LinkKey key, boolean root, boolean preview) {
  private static final Pattern PREVIEW = Pattern.compile("(.*)(?:\\+|%2[bB])/?");

  static Address of(Visit visit, int domainId, BaseUrl base) {
    String path = base.pathBelow(visit.path());
    boolean isBasePath =
        !base.path().isEmpty()
            && StringUtils.trimTrailingCharacter(visit.path(), '/').equals(base.path());
    // Cut off by a proxy, a code named like the base path looks the same, so that proxy has to say
    // so.
    if (path.equals("/")
        || (isBasePath
            && domainId == Domain.DEFAULT
            && visit.header("X-Forwarded-Prefix") == null)) {
      return new Address(domainId, null, true, false);
    }
    String code = Codes.inPath(path.substring(1));
    Matcher withPlus = code == null ? PREVIEW.matcher(path.substring(1)) : null;
    if (withPlus != null && withPlus.matches()) {
      code = Codes.inPath(withPlus.group(1));
    }
    return new Address(
        domainId, code == null ? null : new LinkKey(domainId, code), isBasePath, withPlus != null);
  }
}
