package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.hibernate.annotations.DynamicUpdate;
import org.hibernate.annotations.Formula;
import org.jspecify.annotations.Nullable;

/** A stored link. Rows are made by {@link LinkStatements}, which cannot overwrite one. */
@Entity
@Table(name = "links")
@DynamicUpdate
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class Link {
  @Id private long id;
  private int domainId;
  private String code;
  private @Nullable String owner;

  @SuppressWarnings("UnusedVariable") // Only queries read it.
  private UUID fingerprint;

  private Instant createdAt;

  private int version;
  private String longUrl;
  private String host;
  private @Nullable String title;
  private List<String> tags;
  private @Nullable Instant startsAt;
  private @Nullable Instant expiresAt;
  private @Nullable Long maxClicks;
  private boolean forwardQuery;
  private boolean permanent;

  @Enumerated(EnumType.STRING)
  private Standing.@Nullable Authority disabledBy;

  private @Nullable String reason;
  private boolean deleted;

  @Formula("coalesce((select t.clicks from click_totals t where t.link_id = id), 0)")
  private long clicks;

  protected Link() {}

  StoredLink stored() {
    return new StoredLink(
        id,
        new LinkKey(domainId, code),
        version,
        owner,
        createdAt,
        new Terms(
            longUrl,
            host,
            title,
            List.copyOf(tags),
            startsAt,
            expiresAt,
            maxClicks,
            forwardQuery,
            permanent),
        new Standing(disabledBy, reason, deleted),
        clicks);
  }

  void requireNotDeleted() {
    if (deleted) {
      throw new Problem(
          ErrorCode.LINK_DELETED, "This link was deleted, which is final. Create a new one.");
    }
  }

  /** Makes a new version, unless nothing differs. A deleted link stays as it is. */
  void change(Terms terms, Standing standing) {
    StoredLink before = stored();
    if (terms.equals(before.terms()) && standing.equals(before.standing())) {
      return;
    }
    requireNotDeleted();
    version++;
    longUrl = terms.longUrl();
    host = terms.host();
    title = terms.title();
    tags = terms.tags();
    startsAt = terms.startsAt();
    expiresAt = terms.expiresAt();
    maxClicks = terms.maxClicks();
    forwardQuery = terms.forwardQuery();
    permanent = terms.permanent();
    disabledBy = standing.disabledBy();
    reason = standing.reason();
    deleted = standing.deleted();
  }
}
