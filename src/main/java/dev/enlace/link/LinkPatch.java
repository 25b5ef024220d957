package dev.enlace.link;

import dev.enlace.settings.SettingsInput;
import org.jspecify.annotations.Nullable;

/**
 * A change to a link, as any front end gives it and not yet checked.
 *
 * @param disabled null leaves that as it is, as it does the owner and the team
 * @param team empty takes the link out of its team
 */
public record LinkPatch(
    SettingsInput settings,
    @Nullable Boolean disabled,
    @Nullable String reason,
    @Nullable String owner,
    @Nullable String team) {
  public static LinkPatch disabling(boolean disabled, @Nullable String reason) {
    return new LinkPatch(SettingsInput.NONE, disabled, reason, null, null);
  }

  LinkPatch with(SettingsInput other) {
    return new LinkPatch(other, disabled, reason, owner, team);
  }

  /** Whether it mentions anything but the takedown. */
  boolean isEdit() {
    return !settings.mentioned().isEmpty() || owner != null || team != null;
  }
}
