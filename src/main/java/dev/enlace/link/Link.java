package dev.enlace.link;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.account.Ownership;
import dev.enlace.cache.LinkKey;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkValidator;
import dev.enlace.settings.SettingColumns;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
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
  private @Nullable Integer teamId;
  private @Nullable String creator;

  @SuppressWarnings("UnusedVariable") // Only queries read it.
  private UUID fingerprint;

  private Instant createdAt;

  private int version;
  @Embedded private SettingColumns settings;
  private String host;
  private @Nullable List<String> moreHosts;

  @SuppressWarnings("UnusedVariable") // Only queries read it.
  private @Nullable String foldedText;

  @Enumerated(EnumType.STRING)
  private Takedown.@Nullable Authority disabledBy;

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
        new Ownership(owner, teamId),
        createdAt,
        settings.settings(),
        StoredLink.hosts(host, moreHosts),
        new Takedown(disabledBy, reason, deleted),
        clicks);
  }

  /** The name of whoever made it, as it was then. */
  @Nullable String creator() {
    return creator == null ? owner : creator.isEmpty() ? null : creator;
  }

  void requireNotDeleted() {
    if (deleted) {
      throw new Problem(
          ErrorCode.LINK_DELETED, "This link was deleted, which is final. Create a new one.");
    }
  }

  /** Makes a new version, unless nothing differs. */
  void change(LinkValidator.Valid valid, Takedown takedown, Ownership ownership) {
    requireNotDeleted();
    StoredLink before = stored();
    if (!valid.settings().equals(before.settings())
        || !takedown.equals(before.takedown())
        || !ownership.equals(before.ownership())) {
      version++;
      if (!Objects.equals(owner, ownership.account())) {
        creator = requireNonNullElse(creator(), "");
      }
      owner = ownership.account();
      teamId = ownership.team();
      settings = SettingColumns.of(valid.settings());
      host = valid.hosts().get(0);
      moreHosts = StoredLink.moreHosts(valid.hosts());
      foldedText = FoldedText.of(code, valid.settings(), valid.hosts());
      disabledBy = takedown.disabledBy();
      reason = takedown.reason();
    }
  }

  /** The row stays, so that its code is never used again. */
  void delete() {
    if (!deleted) {
      version++;
      deleted = true;
    }
  }
}
