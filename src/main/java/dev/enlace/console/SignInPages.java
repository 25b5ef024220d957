package dev.enlace.console;

import dev.enlace.access.Callers;
import dev.enlace.access.FirstKey;
import dev.enlace.access.LocalRequests;
import dev.enlace.problem.Problem;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/console")
class SignInPages {
  private final Callers callers;
  private final FirstKey firstKey;
  private final LocalRequests local;

  SignInPages(Callers callers, FirstKey firstKey, LocalRequests local) {
    this.callers = callers;
    this.firstKey = firstKey;
    this.local = local;
  }

  @GetMapping("/sign-in")
  ModelAndView page(HttpServletRequest request) {
    return page(Form.EMPTY, request);
  }

  @PostMapping("/sign-in")
  ModelAndView signIn(
      @RequestParam(defaultValue = "") String key,
      HttpServletRequest request,
      HttpServletResponse response) {
    try {
      String digest = callers.signIn(key, request);
      endSession(request);
      request.getSession().setAttribute(SessionFilter.KEY_DIGEST, digest);
      return new ModelAndView("redirect:/console");
    } catch (Problem refusal) {
      return page(Form.EMPTY.refused(refusal, response), request);
    }
  }

  @PostMapping("/sign-out")
  String signOut(HttpServletRequest request) {
    endSession(request);
    return "redirect:/console/sign-in";
  }

  private ModelAndView page(Form form, HttpServletRequest request) {
    return new ModelAndView("sign-in")
        .addObject("form", form)
        .addObject("open", callers.mayCreateWithoutKey(request))
        .addObject(
            "keyFile",
            firstKey
                .file()
                .filter(file -> local.includes(request))
                .map(Path::toString)
                .orElse(null));
  }

  private static void endSession(HttpServletRequest request) {
    Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
  }
}
