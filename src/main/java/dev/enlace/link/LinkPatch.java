package dev.enlace.link;

import dev.enlace.settings.SettingsInput;
import org.jspecify.annotations.Nullable;

/**
 * A change to a link, as any front end gives it and not yet checked.
 *
 * @param disabled null leaves that as it is
 */
public record LinkPatch(
    SettingsInput settings, @Nullable Boolean disabled, @Nullable String reason) {
  public static LinkPatch of(SettingsInput settings) {
    return new LinkPatch(settings, null, null);
  }
}
