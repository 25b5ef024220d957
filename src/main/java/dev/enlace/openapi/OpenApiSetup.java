package dev.enlace.openapi;

import dev.enlace.click.ClickEvents;
import dev.enlace.domain.BaseUrl;
import dev.enlace.problem.Problem;
import dev.enlace.startup.Version;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.util.stream.Stream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class OpenApiSetup {
  @Bean
  RecordSchemas recordSchemas() {
    return new RecordSchemas();
  }

  @Bean
  OpenAPI openApi(BaseUrl base) {
    return new OpenAPI()
        .info(new Info().title("Enlace").version(Version.CURRENT))
        .schemaRequirement(
            "key", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
        .addSecurityItem(new SecurityRequirement().addList("key"))
        .addServersItem(new Server().url(base.path().isEmpty() ? "/" : base.path()));
  }

  @Bean
  OpenApiCustomizer completion(RecordSchemas records) {
    return api -> {
      Stream.of(Problem.Body.class, ClickEvents.Counts.class)
          .forEach(type -> ModelConverters.getInstance(true).readAll(type).forEach(api::schema));
      Operations.completeAll(api);
      api.setWebhooks(Operations.webhooks());
      new InputSchemas(api, records).apply();
    };
  }
}
