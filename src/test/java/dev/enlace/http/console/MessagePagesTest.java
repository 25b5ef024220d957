package dev.enlace.http.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** The console's part in links for messages: chosen codes, labels, and erasing a list. */
class MessagePagesTest extends Pages {
  @Test
  void aShortCodeIsChosenWithItsOddsInSightAndItsListIsErased() throws IOException {
    signIn("");
    find("#long_url").sendKeys("example.com/order");
    find("summary").click();
    find("[name=tags]").sendKeys("texted");
    find("[name=external_id]").sendKeys("order-9");
    find("[name=metadata]").sendKeys("shop=north, \"note=a, b\"");
    find("[name=code_length]").sendKeys("4");
    await().until(() -> find("[data-outlook]").getText().contains("about one guess in"));
    press("[name=code_length]");
    String code = StringUtils.substringAfterLast(find("#made").getText(), '/');
    assertThat(code).hasSize(4);

    browser.get(home + "/console/links/" + code);
    assertThat(find("#labels").getText())
        .isEqualTo("External id: order-9 · note: a, b · shop: north");

    browser.get(home + "/console/links?tag=texted&clicked=false");
    leaving(() -> find("#erase-all").click());
    assertThat(find("#counted").getText()).contains("1 link matches: tag texted, clicked false");
    inspect("erasures");
    node.http().visit(code).is(302);
    confirm("#counted button");
    await().until(() -> node.http().visit(code).status() == 410);
    browser.get(home + "/console/admin/erasures");
    assertThat(find("#erasures").getText()).contains("1 of 1 erased");
  }
}
