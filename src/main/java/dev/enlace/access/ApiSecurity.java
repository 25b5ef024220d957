package dev.enlace.access;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;

@Configuration(proxyBeanMethods = false)
class ApiSecurity {
  @Bean
  SecurityFilterChain api(HttpSecurity http, LocalRequests local, Environment settings) {
    boolean ownPort = ManagementPortType.get(settings) == ManagementPortType.DIFFERENT;
    return http.csrf(AbstractHttpConfigurer::disable)
        .authorizeHttpRequests(
            routes ->
                routes
                    .requestMatchers("/actuator/prometheus")
                    .access(
                        (caller, context) ->
                            new AuthorizationDecision(
                                ownPort || local.includes(context.getRequest())))
                    .anyRequest()
                    .permitAll())
        .exceptionHandling(
            errors ->
                errors.authenticationEntryPoint(
                    (request, response, e) ->
                        new Problem(
                                ErrorCode.UNAUTHORIZED,
                                "Metrics are served on MANAGEMENT_SERVER_PORT.")
                            .writeTo(response)))
        .build();
  }
}
