#include <stdio.h>

int main(void) {
    int cents = -1;
    while (cents < 0) {
        printf("Change owed: ");
        if (scanf("%d", &cents) != 1) return 1;
    }
    int count = cents / 25;
    cents %= 25;
    count += cents / 10;
    cents %= 10;
    printf("%d\n", count + cents / 5 + cents % 5);
    return 0;
}
