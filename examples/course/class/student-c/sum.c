#include <stdio.h>

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    int sum = (int)(a + b); /* Too narrow for large numbers. */
    printf("%d\n", sum);
}
