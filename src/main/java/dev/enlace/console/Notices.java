package dev.enlace.console;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.view.RedirectView;

/**
 * Says on the next page what a form did. It is said once, so a reload or a bookmark does not repeat
 * it.
 */
@Component
class Notices implements HandlerInterceptor {
  private static final String COOKIE = "enlace_notice";
  private static final int LONGEST = 300;

  private final Cookies cookies;

  Notices(Cookies cookies) {
    this.cookies = cookies;
  }

  /** Leads to a page, whose address is percent-encoded already. */
  static ModelAndView redirect(String page) {
    var view = new RedirectView(page, true, true, false);
    view.setExpandUriTemplateVariables(false);
    return new ModelAndView(view);
  }

  static ModelAndView redirect(String page, String notice) {
    return redirect(page).addObject(COOKIE, notice);
  }

  @Override
  public void postHandle(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable ModelAndView page) {
    if (page == null) {
      return;
    }
    if (page.getModel().get(COOKIE) instanceof String notice) {
      cookies.set(
          COOKIE,
          "/console",
          StringUtils.abbreviate(notice, LONGEST),
          Duration.ofMinutes(1),
          response);
    } else if (page.getViewName() != null && !page.getViewName().startsWith("redirect:")) {
      page.addObject("notice", cookies.take(COOKIE, "/console", request, response));
    }
  }
}
