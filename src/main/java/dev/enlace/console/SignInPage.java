package dev.enlace.console;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.access.Authenticator;
import dev.enlace.access.FirstKey;
import dev.enlace.access.LocalRequests;
import dev.enlace.account.Actor;
import dev.enlace.problem.Problem;
import dev.enlace.visitor.Sender;
import dev.enlace.web.Servlets;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.nio.file.Path;
import org.springframework.security.core.AuthenticationException;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.ModelAndView;

/** Spring Security's form login takes the form that this page shows. */
@Controller
class SignInPage {
  private final Authenticator authenticator;
  private final FirstKey firstKey;
  private final LocalRequests local;
  private final ErrorPages errors;

  SignInPage(
      Authenticator authenticator, FirstKey firstKey, LocalRequests local, ErrorPages errors) {
    this.authenticator = authenticator;
    this.firstKey = firstKey;
    this.local = local;
    this.errors = errors;
  }

  @GetMapping("/console/sign-in")
  ModelAndView show(HttpServletRequest request) {
    return page(Form.EMPTY, request);
  }

  @PostMapping("/console/sign-out")
  String signOut(HttpSession session) {
    session.invalidate();
    return "redirect:/console/sign-in";
  }

  void refuse(
      HttpServletRequest request, HttpServletResponse response, AuthenticationException failure)
      throws ServletException {
    errors.render(
        page(
            Form.EMPTY.refused(
                requireNonNullElse(Problem.within(failure), Actor.keyNeeded()), response),
            request),
        request,
        response);
  }

  private ModelAndView page(Form form, HttpServletRequest request) {
    Sender sender = Servlets.sender(request);
    return new ModelAndView("sign-in")
        .addObject("form", form)
        .addObject("open", authenticator.withoutKey(sender).mayCreate())
        .addObject(
            "keyFile",
            firstKey
                .file()
                .filter(file -> local.includes(sender))
                .map(Path::toString)
                .orElse(null));
  }
}
