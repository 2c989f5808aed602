<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>docket-applications</artifactId>
  <packaging>pom</packaging>
  <description>
    Applications that know nothing of Docket, for the Java agent's tests. They are a build of their
    own, so that their dependencies neither clash nor slow the main build.
  </description>

  <modules>
    <module>clients</module>
    <module>older-clients</module>
    <module>shaded-okhttp</module>
    <module>frameworks</module>
    <module>spring-boot</module>
    <module>opentelemetry</module>
  </modules>

  <properties>
    <maven.compiler.parameters>true</maven.compiler.parameters>
  </properties>

  <build>
    <directory>${docket.tools}/applications/${project.artifactId}</directory>
    <finalName>app</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <stripVersion>true</stripVersion>
              <prependGroupId>true</prependGroupId>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
