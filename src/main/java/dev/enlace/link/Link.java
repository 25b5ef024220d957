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
import java.util.stream.Stream;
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

  @Enumerated(EnumType.STRING)
  private Takedown.@Nullable Deletion deletion;

  private @Nullable Long pointsTo;
  private @Nullable List<String> moreCodes;
  private @Nullable String shownCode;

  @SuppressWarnings("UnusedVariable") // Only queries read it.
  private int countedSince;

  @SuppressWarnings("UnusedVariable") // Only queries read it.
  private long importedClicks;

  @Formula("coalesce((select t.clicks from click_totals t where t.link_id = id), 0)")
  private long clicks;

  protected Link() {}

  /** The id of the link, if this row is only one of its further codes. */
  @Nullable Long pointsTo() {
    return pointsTo;
  }

  StoredLink stored() {
    String shown = requireNonNullElse(shownCode, code);
    return new StoredLink(
        id,
        new LinkKey(domainId, shown),
        StoredLink.formerCodes(code, moreCodes, shown),
        version,
        new Ownership(owner, teamId),
        createdAt,
        settings.settings(),
        StoredLink.hosts(host, moreHosts),
        new Takedown(disabledBy, reason, deleted, deletion),
        clicks);
  }

  /** The name of whoever made it, as it was then. */
  @Nullable String creator() {
    return creator == null ? owner : creator.isEmpty() ? null : creator;
  }

  void requireNotDeleted() {
    if (deleted) {
      throw new Problem(
          ErrorCode.LINK_DELETED,
          deletion == Takedown.Deletion.ERASED
              ? "This link was deleted and erased, which is final. Create a new one."
              : "This link was deleted. Restore it first, or create a new one.");
    }
  }

  void setSettings(LinkValidator.Valid valid) {
    if (!valid.settings().equals(settings.settings())) {
      settings = SettingColumns.of(valid.settings());
      host = valid.hosts().get(0);
      moreHosts = StoredLink.moreHosts(valid.hosts());
    }
  }

  void setTakedown(Takedown takedown) {
    disabledBy = takedown.disabledBy();
    reason = takedown.reason();
    deleted = takedown.deleted();
    deletion = takedown.deletion();
  }

  void setOwnership(Ownership ownership) {
    if (!Objects.equals(owner, ownership.account())) {
      creator = requireNonNullElse(creator(), "");
    }
    owner = ownership.account();
    teamId = ownership.team();
  }

  /** A row that points to this one must have the code. */
  void addCode(String further) {
    moreCodes =
        Stream.concat(requireNonNullElse(moreCodes, List.<String>of()).stream(), Stream.of(further))
            .toList();
  }

  /** One of its own codes. */
  void show(String own) {
    shownCode = own.equals(code) ? null : own;
  }

  /** Clicks on this version, wherever they still wait, will not count. */
  void resetClicks() {
    countedSince = version + 1;
    importedClicks = 0;
    clicks = 0;
  }

  void erase() {
    setSettings(LinkValidator.erased(settings.settings()));
    setTakedown(Takedown.ERASED);
    resetClicks();
    setOwnership(Ownership.NOBODY);
    fingerprint = UUID.randomUUID();
  }

  /** Ends a change: it makes a new version, unless nothing differs. */
  void settle(StoredLink before) {
    StoredLink after = stored();
    if (!after.equals(before) || countedSince > version) {
      version++;
      foldedText = FoldedText.of(after.codes(), after.settings(), after.hosts());
    }
  }
}
