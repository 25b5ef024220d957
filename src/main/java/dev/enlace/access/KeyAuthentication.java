package dev.enlace.access;

import dev.enlace.account.Actor;
import org.springframework.security.authentication.AbstractAuthenticationToken;
import org.springframework.security.core.authority.AuthorityUtils;

/** A caller with a key that works. Controllers get its {@link Actor} as the principal. */
public final class KeyAuthentication extends AbstractAuthenticationToken {
  private final String digest;
  private final transient Keyring.Holder holder;

  KeyAuthentication(String digest, Keyring.Holder holder) {
    super(AuthorityUtils.createAuthorityList("ROLE_" + holder.actor().role().name()));
    this.digest = digest;
    this.holder = holder;
    setAuthenticated(true);
  }

  /** What {@link Authenticator#resume} knows the key by. */
  public String digest() {
    return digest;
  }

  Keyring.Holder holder() {
    return holder;
  }

  @Override
  public Actor getPrincipal() {
    return holder.actor();
  }

  @Override
  public String getCredentials() {
    return "";
  }
}
