package dev.enlace.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.enlace.domain.BaseUrl;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkSettings;
import dev.enlace.text.Times;
import io.swagger.v3.core.converter.ModelConverters;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.parameters.PathParameter;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.boot.jackson.autoconfigure.JsonMapperBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.type.LogicalType;

@Configuration(proxyBeanMethods = false)
class ApiSetup {
  @JsonIgnoreProperties(LinkSettings.SECRET)
  private interface WithoutSecret {}

  @Bean
  JsonMapperBuilderCustomizer noHashInAnswers() {
    return json -> json.addMixIn(LinkSettings.class, WithoutSecret.class);
  }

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

  /** Times are RFC 3339 with an offset, and never numbers. */
  @Bean
  SimpleModule strictTimes() {
    return new SimpleModule("times")
        .addDeserializer(
            Instant.class,
            new ValueDeserializer<Instant>() {
              @Override
              public @Nullable Instant deserialize(
                  JsonParser parser, DeserializationContext context) {
                return parser.hasToken(JsonToken.VALUE_STRING)
                    ? Times.parse(parser.getString(), parser.currentName())
                    : (Instant) context.handleUnexpectedToken(Instant.class, parser);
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
      api.path("/{code}", visit());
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

  /** No controller of Spring's serves a visit, so nothing describes it by itself. */
  private static PathItem visit() {
    return new PathItem()
        .get(
            new io.swagger.v3.oas.models.Operation()
                .operationId("visit")
                .addTagsItem("Visits")
                .summary("Follow a short link, or with a + after the code, see where it leads")
                .addParametersItem(new PathParameter().name("code").schema(new StringSchema()))
                .responses(
                    new ApiResponses()
                        .addApiResponse(
                            "302", new ApiResponse().description("To the destination"))));
  }
}
