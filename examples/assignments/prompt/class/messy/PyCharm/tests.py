import unittest

from week2 import count_coins


class Coins(unittest.TestCase):
    def test_quarter(self):
        self.assertEqual(count_coins(25), 1)


unittest.main()
