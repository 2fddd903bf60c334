def entry(turn):
    if turn.last_round:
        return "bank" if turn.my_score + turn.points > turn.rival_score else "roll"
    return "bank" if turn.points >= 300 and turn.dice_left <= 3 else "roll"
