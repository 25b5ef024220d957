package dev.enlace.console;

import dev.enlace.access.Authenticator;
import dev.enlace.access.KeyAuthentication;
import dev.enlace.account.Actor;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;

/** Counts each page against its key's rate limit, and tells the layout who is signed in. */
@ControllerAdvice(basePackageClasses = SignedIn.class)
class SignedIn {
  private final Authenticator authenticator;

  SignedIn(Authenticator authenticator) {
    this.authenticator = authenticator;
  }

  @ModelAttribute("me")
  @Nullable Actor me() {
    if (SecurityContextHolder.getContext().getAuthentication()
        instanceof KeyAuthentication caller) {
      authenticator.countRequest(caller);
      return caller.getPrincipal();
    }
    return null;
  }
}
