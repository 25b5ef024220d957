package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.Formula;
import org.jspecify.annotations.Nullable;

/** A stored link. Rows are made by {@link LinkInserts}, which cannot overwrite one. */
@Entity
@Table(name = "links")
@SuppressWarnings("NullAway.Init") // JPA fills the fields.
class Link {
  @Id private long id;

  @Column(updatable = false)
  private int domainId;

  @Column(updatable = false)
  private String code;

  @Column(updatable = false)
  private @Nullable String owner;

  @Column(updatable = false)
  private UUID fingerprint;

  @Column(updatable = false)
  private Instant createdAt;

  private int version;
  private String longUrl;
  private @Nullable Instant expiresAt;

  @Formula("coalesce((select t.clicks from click_totals t where t.link_id = id), 0)")
  private long clicks;

  protected Link() {}

  LinkView view(Clock clock) {
    return new LinkView(
        id,
        new LinkKey(domainId, code),
        longUrl,
        createdAt,
        expiresAt,
        clicks,
        Status.of(new Target(id, version, longUrl, expiresAt), clock));
  }
}
