package dev.enlace.api;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.enlace.domain.BaseUrl;
import dev.enlace.problem.Problem;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.util.List;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.type.LogicalType;

@Configuration(proxyBeanMethods = false)
class ApiSetup {
  /** A number or a boolean where text belongs is a mistake, not text. */
  @Bean
  JsonMapperBuilderCustomizer textMustBeText() {
    return json ->
        json.withCoercionConfig(
            LogicalType.Textual,
            text -> {
              for (var shape :
                  List.of(
                      CoercionInputShape.Integer,
                      CoercionInputShape.Float,
                      CoercionInputShape.Boolean)) {
                text.setCoercion(shape, CoercionAction.Fail);
              }
            });
  }

  /** The schema generator has a Jackson of its own. */
  @Bean
  ModelResolver snakeCaseSchemas() {
    return new ModelResolver(
            Json31.mapper().copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE))
        .openapi31(true);
  }

  @Bean
  OpenAPI openApi(BaseUrl base) {
    return new OpenAPI()
        .info(new Info().title("Enlace").version("1"))
        .schemaRequirement(
            "key", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
        .addSecurityItem(new SecurityRequirement().addList("key"))
        .addServersItem(new Server().url(base.path().isEmpty() ? "/" : base.path()));
  }

  @Bean
  OpenApiCustomizer errorsAreProblems() {
    return api -> {
      ModelConverters.getInstance(true).readAll(Problem.Body.class).forEach(api::schema);
      var problem =
          new ApiResponse()
              .description("A refusal or failure")
              .content(
                  new Content()
                      .addMediaType(
                          "application/problem+json",
                          new MediaType().schema(new Schema<>().$ref("Problem"))));
      api.getPaths().values().stream()
          .flatMap(path -> path.readOperations().stream())
          .forEach(operation -> operation.getResponses().addApiResponse("default", problem));
    };
  }
}
