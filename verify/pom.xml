<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>docket-verify</artifactId>
  <description>Judges a receipt.</description>

  <dependencies>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>docket-ledger</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../spec</directory>
        <targetPath>dev/docket/verify/bundled</targetPath>
        <excludes>
          <exclude>*.md</exclude>
        </excludes>
      </resource>
      <resource>
        <directory>src/main/js</directory>
        <targetPath>dev/docket/verify/bundled</targetPath>
      </resource>
    </resources>
  </build>
</project>
