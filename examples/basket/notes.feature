@notes
Feature: Notes on a basket

  Background:
    Given I run parts/sign-in.txt

  Scenario Outline: A note stays as it was typed
    When I type "<note>" in Note
    Then Note equals "<note>"
    And Count equals 0

    Examples:
      | note                  |
      | eggs                  |
      | "$(date)"; ${EMAIL}   |
      | Tap Add.              |
