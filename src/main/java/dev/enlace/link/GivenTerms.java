package dev.enlace.link;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that a request for a link and a patch share, not yet checked. */
interface GivenTerms {
  @Nullable String longUrl();

  @Nullable String title();

  @Nullable List<String> tags();

  @Nullable String startsAt();

  @Nullable Long ttlSeconds();

  @Nullable String expiresAt();

  @Nullable Long maxClicks();

  @Nullable Boolean forwardQuery();

  @Nullable Boolean permanent();
}
