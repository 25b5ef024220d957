package dev.enlace.http.console.links;

import dev.enlace.http.console.form.Form;
import dev.enlace.http.console.form.Words;
import dev.enlace.identity.account.Actor;
import dev.enlace.link.domain.Guessability;
import dev.enlace.platform.problem.Problem;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The sentence below a form's choice of codes, which the page asks for as the choice changes. */
@RestController
record CodeOutlookPage(Guessability guessability) {
  private static final double TRILLION = 1e12;

  record Sentence(String text, boolean warning) {}

  @GetMapping("/console/code-outlook")
  Sentence outlook(Actor actor, Form form) {
    try {
      Guessability.Outlook outlook = guessability.of(actor, form.text("domain"), form.codeChoice());
      return outlook == null
          ? new Sentence("", false)
          : new Sentence(describe(outlook), outlook.crowded());
    } catch (Problem refusal) {
      return new Sentence(Words.of(refusal.body()), true);
    }
  }

  private static String describe(Guessability.Outlook outlook) {
    return (outlook.crowded()
            ? "That length is over half full, so new codes get "
                + outlook.style().length()
                + " characters. "
            : "")
        + "With "
        + Words.count(Math.max(1, outlook.links()), "link")
        + " on this domain, "
        + (outlook.guesses() > TRILLION
            ? "fewer than one guess in a trillion"
            : String.format(
                Locale.ENGLISH,
                "about one guess in %,.0f",
                new BigDecimal(outlook.guesses(), new MathContext(2))))
        + " finds a link.";
  }
}
