package dev.enlace.access;

import dev.enlace.link.Actor;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import java.util.function.Predicate;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpMethod;
import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.authorization.AuthorizationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.RequestAuthorizationContext;
import org.springframework.security.web.authentication.AnonymousAuthenticationFilter;
import org.springframework.security.web.firewall.RequestRejectedHandler;

/** Which roles reach which routes. Whose links they may touch there is {@link Actor}'s matter. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity {
  @Bean
  SecurityFilterChain api(
      HttpSecurity http, Callers callers, LocalRequests local, Environment settings) {
    boolean ownPort = ManagementPortType.get(settings) == ManagementPortType.DIFFERENT;
    return http.csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .securityContext(AbstractHttpConfigurer::disable)
        .servletApi(AbstractHttpConfigurer::disable)
        .headers(
            headers ->
                headers.cacheControl(cache -> cache.disable()).addHeaderWriter(new NoCaching()))
        .addFilterBefore(new BearerFilter(callers), AnonymousAuthenticationFilter.class)
        .authorizeHttpRequests(
            routes ->
                routes
                    .dispatcherTypeMatchers(DispatcherType.ERROR)
                    .permitAll()
                    .requestMatchers(HttpMethod.POST, "/urls")
                    .access(keyOr(callers::admitCreationWithoutKey))
                    .requestMatchers("/urls/*/stats")
                    .permitAll()
                    .requestMatchers("/api/keys/**", "/api/blocked-hosts/**", "/api/domains/**")
                    .hasRole("ADMIN")
                    .requestMatchers("/actuator/prometheus")
                    .access(keyOr(request -> ownPort || local.includes(request)))
                    .requestMatchers("/api/openapi.json/**", "/api/docs", "/api/swagger-ui/**")
                    .permitAll()
                    .requestMatchers("/urls/**", "/api/**")
                    .authenticated()
                    .anyRequest()
                    .permitAll())
        .exceptionHandling(
            errors ->
                errors
                    .authenticationEntryPoint(
                        (request, response, e) -> Actor.keyNeeded().writeTo(response))
                    .accessDeniedHandler(
                        (request, response, e) ->
                            new Problem(ErrorCode.FORBIDDEN, "This needs an admin's key.")
                                .writeTo(response)))
        .build();
  }

  /** Timing every security filter would cost more than the filters do. */
  @Bean
  static SecurityObservationSettings unobserved() {
    return SecurityObservationSettings.noObservations();
  }

  /** Answers a request that the firewall refuses, such as one with {@code //} in its path. */
  @Bean
  RequestRejectedHandler malformedRequests() {
    return (request, response, e) ->
        new Problem(
                ErrorCode.INVALID_REQUEST, "The request is malformed: check its path and headers.")
            .writeTo(response);
  }

  private static AuthorizationManager<RequestAuthorizationContext> keyOr(
      Predicate<HttpServletRequest> open) {
    return (caller, context) ->
        new AuthorizationDecision(
            !(caller.get() instanceof AnonymousAuthenticationToken)
                || open.test(context.getRequest()));
  }
}
