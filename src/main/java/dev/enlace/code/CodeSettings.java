package dev.enlace.code;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

@ConfigurationProperties("enlace.codes")
record CodeSettings(@DefaultValue("counter") Strategy strategy) {}
